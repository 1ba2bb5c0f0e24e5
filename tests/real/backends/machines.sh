# shellcheck shell=bash
# Starts the machines in $HOME, and then runs its arguments. It is the first process of its namespaces, so all of them
# end with it, and what it mounts is seen nowhere else.
set -euo pipefail
ip link set lo up
mount --make-rshared /
hostname node
for folder in /run /var/log /var/lib; do mount -t tmpfs -o mode=755 none "$folder"; done
project=$PWD
cd "$HOME"

serve() { "$@" >"$HOME/$(basename "$1").log" 2>&1 & }
eventually() {
  for _ in $(seq 300); do "$@" >/dev/null 2>&1 && return; sleep 1; done
  tail -n 5 "$HOME"/*.log >&2
  "$@"
}

add_user() {
  mkdir -p etc etc-work
  mount -t overlay -o "lowerdir=/etc,upperdir=$HOME/etc,workdir=$HOME/etc-work" none /etc
  echo "far:*:4711:4711::$HOME/far:/bin/sh" >>/etc/passwd
  echo "far:x:4711:" >>/etc/group
  echo "far:200000:65536" | tee /etc/subuid >/etc/subgid
  install -d -o far -g far far /run/far
}

# BusyBox and curl, with no bash, and no C library where a program would look for one.
make_image() {
  mkdir -p image/{bin,etc,opt/curl,var} && mkdir -m 1777 image/tmp image/var/tmp
  cp "$(command -v busybox)" image/bin
  busybox --list | grep -vx busybox | xargs -I{} ln -s busybox image/bin/{}
  ldd "$(command -v curl)" | grep -o '/[^ ]*' | xargs cp -t image/opt/curl "$(command -v curl)"
  printf '#!/bin/sh\nexec /opt/curl/ld-* --library-path /opt/curl /opt/curl/curl "$@"\n' >image/bin/curl
  chmod +x image/bin/curl
  tar -C image -c . | ./podman import --quiet --change ENV=PATH=/bin \
    --change 'CMD=["sleep","1000000"]' - localhost/bench:1 >/dev/null
}

start_podman() {
  cat >podman <<END
#!/bin/sh
cd /; exec setpriv --reuid far --regid far --clear-groups env -i HOME=$HOME/far XDG_RUNTIME_DIR=/run/far PATH=/usr/bin \\
  podman "\$@"
END
  chmod +x podman
  mkdir -p /etc/containers
  printf '[engine]\nruntime = "runc"\ncgroup_manager = "cgroupfs"\nevents_logger = "file"\n' >/etc/containers/containers.conf
  printf '[storage]\ndriver = "vfs"\n' >/etc/containers/storage.conf
  make_image
  serve ./podman system service --time 0 tcp://127.0.0.1:2375
  eventually docker --host tcp://127.0.0.1:2375 version
}

start_sshd() {
  mkdir /run/sshd
  for key in host_key key; do ssh-keygen -q -t ed25519 -N '' -f $key; done
  echo "[127.0.0.1]:2222 $(cat host_key.pub)" >known_hosts
  serve /usr/sbin/sshd -D -e -f /dev/null -h "$HOME/host_key" -o ListenAddress=127.0.0.1:2222 -o StrictModes=no \
    -o "AuthorizedKeysFile=$HOME/key.pub"
}

# The node makes no cgroups, so it takes a pod's limits and does not enforce them. Its network enforces no policy.
start_kubernetes() {
  openssl genrsa -out accounts.key 2048 2>/dev/null
  echo 'made-up-token,admin,1,system:masters' >tokens.csv
  export KUBECONFIG=$HOME/kubeconfig
  {
    kubectl config set-cluster here --server https://127.0.0.1:6443 --insecure-skip-tls-verify
    kubectl config set-credentials admin --token made-up-token
    kubectl config set-context here --cluster here --user admin
    kubectl config use-context here
  } >/dev/null
  # It outlives a gateway, to delete its pods, and so must not write in that one's home.
  printf '#!/bin/sh\nexec %s --cache-dir %s "$@"\n' "$(command -v kubectl)" "$HOME/cache" >kubectl && chmod +x kubectl
  ip address add 10.77.0.1/32 dev lo
  serve etcd --data-dir /var/lib/etcd
  serve kube-apiserver --etcd-servers http://127.0.0.1:2379 --cert-dir /var/lib/certs --token-auth-file tokens.csv \
    --service-account-key-file accounts.key --service-account-signing-key-file accounts.key \
    --service-account-issuer here --service-cluster-ip-range 10.78.0.0/24 --advertise-address 10.77.0.1 \
    --kubelet-preferred-address-types InternalIP --watch-cache=false

  mkdir cni
  echo '{"cniVersion": "0.4.0", "name": "pods", "type": "ptp", "ipam": {"type": "host-local", "subnet": "10.79.0.0/24"}}' \
    >cni/pods.conf
  cat >containerd.toml <<END
version = 2
root = "$HOME/containerd"
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "localhost/bench:1"
disable_cgroup = true
disable_apparmor = true
restrict_oom_score_adj = true
cni = { bin_dir = "/usr/lib/cni", conf_dir = "$HOME/cni" }
containerd.runtimes.runc = { runtime_type = "io.containerd.runc.v2", options = { BinaryName = "$HOME/runc" } }
END
  printf '#!/bin/sh\nexec runc --rootless=true "$@"\n' >runc && chmod +x runc
  # With cgroups read-only, that runc leaves each process in ours.
  awk '$3 ~ /^cgroup/ { print $2 }' /proc/mounts | xargs -n 1 mount -o remount,bind,ro
  serve containerd --config containerd.toml
  eventually ctr version
  ./podman save --quiet localhost/bench:1 | ctr --namespace k8s.io images import - >/dev/null

  # The kubelet insists on tuning the kernel, so it is given plain files to write to.
  mkdir tuning
  for name in vm/overcommit_memory vm/panic_on_oom kernel/panic kernel/panic_on_oops kernel/keys/root_max{keys,bytes}; do
    cat "/proc/sys/$name" >"tuning/${name##*/}"
    mount --bind "tuning/${name##*/}" "/proc/sys/$name"
  done
  cat >kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
cgroupsPerQOS: false
enforceNodeAllocatable: []
featureGates: { KubeletInUserNamespace: true }
makeIPTablesUtilChains: false
evictionHard: { memory.available: 1Mi }
imageGCHighThresholdPercent: 100
resolvConf: ""
authentication: { anonymous: { enabled: true }, webhook: { enabled: false } }
authorization: { mode: AlwaysAllow }
END
  eventually kubectl get --raw /readyz
  serve kube-controller-manager --kubeconfig kubeconfig --leader-elect=false --controllers serviceaccount,nodelifecycle
  serve kube-scheduler --kubeconfig kubeconfig --leader-elect=false
  serve kubelet --kubeconfig kubeconfig --config kubelet.yaml --node-ip 10.77.0.1 --root-dir "$HOME/kubelet"
  eventually kubectl wait --for condition=Ready node/node --timeout 1s
  eventually kubectl get serviceaccount default
}

add_user
start_podman
start_sshd
start_kubernetes
cd "$project"
"$@"
