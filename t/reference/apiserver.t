#!/usr/bin/env python3
"""Mutates valid manifests, and compares `gitops-lua check` with a real API server. Prints TAP.

SEED and MUTANTS choose other mutations. SHOW_MISSES=1 lists the refusals that were not caught.
ARGO_CD_CRDS is a folder of Argo CD's own CRDs; without it, they are rebuilt from the built-in table.
"""

import copy
import http.client
import json
import os
import random
import re
import shutil
import ssl
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
GITOPS_LUA = os.environ.get("GITOPS_LUA", str(PROJECT / "build/gitops-lua"))
CRD = HERE / "apiserver/crd.yaml"
LEAST_CAUGHT = 0.95
IN_THE_URL = (".apiVersion", ".kind", ".metadata.namespace")  # so the server does not judge them as fields

WORDS = [
    "", "a", "Web", "a_b", "a.b", "a b", "-a", "a/b", "/a", "../a", "9", "a" * 16, "a" * 64, "a" * 254, "*",
    "0%", "50%", "150%", "1Gi", "512MB", "-1", "0", "10.0.0.1", "10.0.0.0/8", "None", "Always", "true",
]  # fmt: skip
NUMBERS = [-1, 0, 1, 2, 101, 644, 65536, 2**31, 0.5]
OTHERS = [None, True, "text", 7, [], {}, ["a"], {"a": "b"}]


def load(*paths):
    """The documents of YAML files, as gitops-lua reads them."""
    command = [GITOPS_LUA, "-e", "io.write(json.dump(docs))", *map(str, paths)]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


TABLE = {}


def resolve(schema):
    return {**TABLE[schema["$ref"]], **schema} if "$ref" in schema else schema


def argo_crds():
    if "ARGO_CD_CRDS" in os.environ:
        return load(*Path(os.environ["ARGO_CD_CRDS"]).glob("*crd.yaml"))

    def spell_out(schema):
        if schema.get("$ref") == "meta.v1.ObjectMeta":
            return {"type": "object"}
        schema = {key: value for key, value in resolve(schema).items() if key != "$ref"}
        schema |= {key: spell_out(schema[key]) for key in ("items", "additionalProperties") if key in schema}
        return schema | {"properties": {key: spell_out(value) for key, value in schema.get("properties", {}).items()}}

    def crd(kind):
        schema = spell_out(TABLE[f"argoproj.v1alpha1.{kind}"])
        version = {"name": "v1alpha1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
        names = {"kind": kind, "plural": f"{kind.lower()}s"}
        return {
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": f"{names['plural']}.argoproj.io"},
            "spec": {"group": "argoproj.io", "scope": "Namespaced", "names": names, "versions": [version]},
        }

    return [crd(kind) for kind in ("Application", "ApplicationSet", "AppProject")]


class Server:
    """The server that t/with-apiserver has started."""

    def __init__(self):
        path = Path(os.environ["KUBECONFIG"])
        config = path.read_text()
        trust = ssl.create_default_context(cafile=path.parent / "certs/apiserver.crt")
        port = int(re.search(r"127\.0\.0\.1:(\d+)", config)[1])
        token = re.search(r'token: "(\w+)"', config)[1]
        self.connection = http.client.HTTPSConnection("127.0.0.1", port, context=trust)
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def call(self, method, path, body=None):
        self.connection.request(method, path, body and json.dumps(body), self.headers)
        response = self.connection.getresponse()
        return response.status, response.read().decode(errors="replace")

    def collection_of(self, doc):
        """Where to create it. Waits for a new CRD to be served."""
        base = ("/apis/" if "/" in doc["apiVersion"] else "/api/") + doc["apiVersion"]
        for _ in range(300):
            status, text = self.call("GET", base)
            for resource in json.loads(text)["resources"] if status == 200 else []:
                if resource["kind"] == doc["kind"] and "/" not in resource["name"]:
                    return f"{base}{'/namespaces/default' * resource['namespaced']}/{resource['name']}"
            time.sleep(0.1)
        sys.exit(f"the server does not serve {doc['kind']}")

    def refusal(self, collection, doc, dry_run=True):
        status, text = self.call("POST", f"{collection}?fieldValidation=Strict{'&dryRun=All' * dry_run}", doc)
        if status < 300:
            return None
        return json.loads(text)["message"] if text.startswith("{") else text


def schema_of(doc):
    group, _, version = doc["apiVersion"].rpartition("/")
    if group == "example.com":
        return load(CRD)[0]["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    return TABLE[TABLE[f"{doc['kind']}.{group}".rstrip(".")]["versions"][version]]


def places(node, schema, path=""):
    """Each value in `node`, as (parent, key, its schema, path)."""
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        inner = schema.get("properties", {}).get(key) or schema.get("additionalProperties") or schema.get("items")
        inner = resolve(inner or {})
        if f"{path}.{key}" not in IN_THE_URL:
            yield node, key, inner, f"{path}.{key}"
        if isinstance(node[key], (dict, list)):
            yield from places(node[key], inner, f"{path}.{key}")


def invent(chance, schema, depth=0):
    """A value of the right type, which may or may not be valid."""
    kind = schema.get("type")
    if kind == "object" and "properties" in schema and depth < 3:
        fields = [key for key in schema["properties"] if key in schema.get("required", []) or chance.random() < 0.2]
        return {key: invent(chance, resolve(schema["properties"][key]), depth + 1) for key in fields}
    if kind == "object":
        values = schema.get("additionalProperties")
        return {chance.choice(["a", "cpu", "a b"]): invent(chance, resolve(values), depth + 1)} if values else {}
    if kind == "array":
        return [invent(chance, resolve(schema["items"]), depth + 1)]
    if kind == "boolean":
        return chance.random() < 0.5
    if kind == "integer" or (kind != "string" and chance.random() < 0.5):
        return 1 if depth and chance.random() < 0.7 else chance.choice(NUMBERS)
    return chance.choice(schema.get("enum") or (["a"] if depth and chance.random() < 0.7 else WORDS))


def mutate(chance, doc, schema):
    """Makes one change to `doc`, and says what it was."""
    parent, key, inner, path = chance.choice(list(places(doc, schema)))
    value, way = parent[key], chance.random()
    unused = [field for field in inner.get("properties", {}) if isinstance(value, dict) and field not in value]
    unused = [field for field in unused if f"{path}.{field}" not in IN_THE_URL]
    if way < 0.15:
        del parent[key]
        return f"removed {path}"
    if way < 0.22 and isinstance(parent, dict):
        other = chance.choice([key[:-1], key.capitalize(), key + " x"])
        parent[other] = parent.pop(key)
        return f"renamed {path} to {other!r}"
    if way < 0.4 and isinstance(parent, list):
        parent.append(copy.deepcopy(value))
        return f"repeated {path}"
    if way > 0.4 and unused:
        parent, key = value, chance.choice(unused)
        inner, path = resolve(inner["properties"][key]), f"{path}.{key}"
    parent[key] = copy.deepcopy(chance.choice(OTHERS)) if way < 0.4 else invent(chance, inner)
    return f"set {path} to {json.dumps(parent[key])[:200]}"


def findings_by_number(docs):
    """Checks each as a file of its own. Argo CD's conditions are no concern of the server's."""
    with tempfile.TemporaryDirectory() as folder:
        for number, doc in enumerate(docs):
            Path(folder, f"{number}.json").write_text(json.dumps(doc))
        command = [GITOPS_LUA, "check", folder, "--format=json", f"--schema={CRD}"]
        done = subprocess.run([*command, "--skip-rule=argo-sources,argo-destination"], capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(done.stderr)
    findings = [found for found in map(json.loads, done.stdout.splitlines()) if found["severity"] == "error"]
    return {int(Path(found["file"]).stem): f"{found['path']}: {found['message']}" for found in findings}


def conclude(number, name, faults):
    print(f"{'not ok' if faults else 'ok'} {number} - {name}")
    for fault in faults:
        print(f"# {fault}", file=sys.stderr)


def compare():
    TABLE.update(load(PROJECT / "stdlib/k8s/schemas.yaml")[0])
    server = Server()
    for crd in load(CRD) + argo_crds():
        if refusal := server.refusal(server.collection_of(crd), crd, dry_run=False):
            sys.exit(refusal)
    seeds = load(HERE / "apiserver/workloads.yaml", HERE / "apiserver/others.yaml")
    seeds = [(seed, schema_of(seed), server.collection_of(seed)) for seed in seeds]

    chance = random.Random(int(os.environ.get("SEED", 1)))
    weights = [len(json.dumps(seed)) for seed, _, _ in seeds]
    trials = [(seed, "unchanged", collection) for seed, _, collection in seeds]
    for seed, schema, collection in chance.choices(seeds, weights, k=int(os.environ.get("MUTANTS", 3000))):
        doc = copy.deepcopy(seed)
        change = mutate(chance, doc, schema)
        # Only the allocator refuses a node port that is no port, and a dry run allocates none.
        if not re.search(r'"nodePort": (-|65536)', json.dumps(doc)):
            trials.append((doc, change, collection))

    ours = findings_by_number([doc for doc, _, _ in trials])
    server.connection.close()  # It may have been idle for too long; the next call opens another.
    theirs = {n: text for n, (doc, _, collection) in enumerate(trials) if (text := server.refusal(collection, doc))}

    def describe(numbers, reasons):
        return sorted(f"{trials[n][0]['kind']}: {trials[n][1]} => {reasons[n][-250:]}" for n in numbers)

    misses = describe(theirs.keys() - ours.keys(), theirs)
    caught = len(theirs) - len(misses)
    print("1..3")
    conclude(1, "the server takes every seed", describe(theirs.keys() & range(len(seeds)), theirs))
    conclude(2, f"no finding in the {len(trials) - len(theirs)} it takes", describe(ours.keys() - theirs.keys(), ours))
    is_enough = caught >= LEAST_CAUGHT * len(theirs)
    conclude(3, f"caught {caught} of its {len(theirs)} refusals", [] if is_enough else misses)
    for miss in misses if os.environ.get("SHOW_MISSES") else []:
        print(f"# missed {miss}")


if __name__ == "__main__":
    missing = [tool for tool in ("etcd", "kube-apiserver", "kubectl", "openssl") if not shutil.which(tool)]
    if missing:
        print(f"1..0 # SKIP {missing[0]} is not on PATH; ./build.sh tools installs it")
    elif sys.argv[1:] == ["--server-is-up"]:
        compare()
    else:
        os.execv(PROJECT / "t/with-apiserver", ["with-apiserver", sys.executable, __file__, "--server-is-up"])
