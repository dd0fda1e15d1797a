# The server and gitops-lua both get this CRD, for the Route among the seeds.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: routes.example.com }
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Route, plural: routes }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [host, mode]
              anyOf: [{ required: [targets] }, { required: [extra] }]
              properties:
                host: { type: string, pattern: "^[a-z.]+$", maxLength: 40 }
                mode: { type: string, enum: [Fast, Safe], default: Safe }
                weight: { type: integer, format: int32, minimum: 0, maximum: 100, exclusiveMaximum: true }
                since: { type: string, format: date-time }
                key: { type: string, format: byte }
                note: { type: string, nullable: true }
                tags: { type: array, minItems: 1, items: { type: string }, x-kubernetes-list-type: set }
                headers: { type: object, additionalProperties: { type: string } }
                extra: { type: object, x-kubernetes-preserve-unknown-fields: true }
                targets:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [port, protocol]
                  items:
                    type: object
                    required: [port]
                    properties:
                      port: { type: integer }
                      protocol: { type: string, default: TCP }
                      timeout: { x-kubernetes-int-or-string: true }
