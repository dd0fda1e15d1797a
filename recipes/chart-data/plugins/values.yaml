# The keys and values of the ConfigMap.
routers: {}
