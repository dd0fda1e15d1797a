#!/usr/bin/env bash
# Installs from a clone, from the tarball and from the .deb, each into the scratch folder.
# shellcheck source=t/render.sh
source "$(dirname "$0")/../render.sh"
skip_without git dpkg dpkg-deb
if [[ $GITOPS_LUA == */sanitize/* ]]; then
  echo "1..0 # SKIP it makes a build of its own, without the sanitizers"
  exit 0
fi

# The clone has the files as they stand, committed or not.
origin() {
  git --git-dir="$SCRATCH/origin.git" --work-tree="$PROJECT" -C "$PROJECT" \
    -c user.name=test -c user.email=test@example.com "$@"
}
git init -q --bare "$SCRATCH/origin.git"
origin add --all && origin commit -qm "As it stands"
git clone -q "file://$SCRATCH/origin.git" "$SCRATCH/clone"

chart fleet/chart
put fleet/set.yaml <<END
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: web }
spec:
  generators: [{ list: { elements: [{ stage: dev }, { stage: prod }] } }]
  template:
    metadata: { name: "web-{{stage}}" }
    spec:
      project: default
      destination: { name: "{{stage}}" }
      $(at chart)
END
put fleet/recipe.lua <<'END'
for _, app in ipairs(argo.expand(yaml.load "set.yaml")) do
  emit(helm.template("chart", { release = app.metadata.name }))
end
END

have_content() {
  local file
  for file in "$@"; do
    [[ -s $file ]] || return 1
  done
}

# works_below HOW PREFIX
works_below() {
  GITOPS_LUA=$2/bin/gitops-lua run fleet/recipe.lua
  gives "$1: a recipe expands an ApplicationSet and renders a chart" metadata.name "web-dev web-prod"
  ok "$1: the man page, the completions and the definitions are there" have_content "$2"/share/{man/man1/gitops-lua.1*,bash-completion/completions/gitops-lua,zsh/*/_gitops-lua,fish/vendor_completions.d/gitops-lua.fish,gitops-lua/definitions/k8s.lua}
}

has_notices() {
  ok "$1: so are the libraries' notices" have_content "$2"/share/gitops-lua/licenses/{libc6,liblua5.4,libyaml,libssl,common-licenses/LGPL-2.1}
}

GITOPS_LUA=$SCRATCH/clone/build.sh run install --prefix "it's \$mine"
is "install succeeds" "$status" 0
GITOPS_LUA=$SCRATCH/clone/build.sh run install --prefix
fails "and refuses a missing folder" "install takes --prefix DIR"
GITOPS_LUA=$SCRATCH/clone/build.sh run package
is "package succeeds" "$status" 0
mv "$SCRATCH/clone/build/packages" .
rm -rf "$SCRATCH/clone"
works_below clone "$PWD/it's \$mine"

mkdir unpacked
tar -xzf packages/gitops-lua-*.tar.gz -C unpacked --strip-components 1
works_below tarball unpacked
has_notices tarball unpacked

private_dpkg() {
  PATH=$PATH:/usr/sbin:/sbin dpkg --root="$PWD/system" --log="$SCRATCH/dpkg.log" --force-not-root "$@" >/dev/null
}
mkdir -p system/var/lib/dpkg/{info,updates}
touch system/var/lib/dpkg/status
ok "dpkg installs the .deb" private_dpkg --install packages/gitops-lua_*.deb
works_below .deb system/usr
has_notices .deb system/usr
private_dpkg --purge gitops-lua
ok "and removes all of it" test ! -e system/usr

if ! unshare --map-root-user true 2>/dev/null; then
  skip "an empty root needs user namespaces"
  done_testing
  exit
fi

alone() {
  GITOPS_LUA=unshare run --map-root-user --root=empty /gitops-lua "$@"
}
mkdir empty
cp -r unpacked/bin/gitops-lua fleet empty
alone render --jobs 2 --repo "$REPO=fleet" fleet/set.yaml
gives "in an empty root, it renders a fleet" metadata.name "web-dev web-prod"
printf 'a: é\n' | iconv -f UTF-8 -t UTF-16 >empty/wide.yaml
alone -e 'docs[1].a' wide.yaml
prints "reads UTF-16" é
alone -e 'template.render([[{{ genCA "ca" 1 | toJson | contains "BEGIN CERTIFICATE" }}]], {})'
is "makes a certificate" "$status:$out" 0:true

hour='template.render([[{{ dateInZone "15 MST" 0 "Asia/Tokyo" }}]], {})'
alone -e "$hour"
prints "takes a zone that it cannot find for UTC, as Helm does" "00 UTC"
install -D {,empty}/usr/share/zoneinfo/Asia/Tokyo
alone -e "$hour"
prints "and uses one that is there" "09 JST"

done_testing
