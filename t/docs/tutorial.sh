#!/usr/bin/env bash
# The tutorial starts in an empty folder.
