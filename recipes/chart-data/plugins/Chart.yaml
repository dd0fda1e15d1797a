apiVersion: v2
name: plugins
version: 1.0.0
