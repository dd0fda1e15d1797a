# The image of the sidecar. It also runs as a KRM function. From the top of the checkout:
#
#     docker build -f recipes/argo-plugin/Dockerfile -t example.com/gitops-lua:0.1.0 .

ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /source
COPY . .
RUN ./build.sh package \
    && mkdir /unpacked \
    && tar -xzf build/packages/*.tar.gz -C /unpacked --strip-components 1

FROM ${BASE}
COPY --from=build /unpacked /usr/local
# Unlike the file in the checkout, the installed one is readable by all, whatever your umask.
COPY --from=build /unpacked/share/gitops-lua/recipes/argo-plugin/plugin.yaml /home/argocd/cmp-server/config/
# Argo CD's own user, with which the sidecar shares a socket.
USER 999
ENTRYPOINT ["gitops-lua"]
CMD ["krm"]
