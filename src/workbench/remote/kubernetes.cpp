// Kubernetes: a pod for each workbench. The pipe is that of `exec`, since a node logs what a pod's own process prints.
#include <nlohmann/json.hpp>

#include "crewd/base/json.hpp"

#include "route.hpp"

namespace crewd::workbench {
namespace {

/// $0 is the policy, $1 the pod and $2 its name; the rest is kubectl. No pod is made where the policy is refused. One
/// that has ended is left only when this script was killed too, and the next run removes it.
constexpr const char* pod_client = R"sh(manifest=$1 pod=$2; shift 2
trap '' PIPE; trap 'exit 1' HUP TERM
trap '"$@" delete pod "$pod" --wait=false --ignore-not-found >/dev/null 2>&1' EXIT
"$@" delete pods --selector=app.kubernetes.io/managed-by=crewd --wait=false \
  --field-selector=status.phase!=Pending,status.phase!=Running </dev/null >/dev/null 2>&1 &
# Of two that make the policy at once, one fails.
printf %s "$0" | "$@" apply --filename=- >/dev/null 2>&1 || printf %s "$0" | "$@" apply --filename=- >/dev/null || exit
printf %s "$manifest" | "$@" create --filename=- >/dev/null || exit
if "$@" wait --for=condition=Ready --timeout=120s "pod/$pod" >/dev/null; then
  "$@" exec --stdin "$pod" --container=workbench -- /bin/sh -c 'echo $$ >/.crewd/pid; exec /bin/sh'
else
  "$@" get pod "$pod" --output='jsonpath={..message}' >&2
fi)sh";

/// The pod ends with the worker, or if none comes.
constexpr const char* pod_process = R"sh(trap exit TERM
waited=0; while [ ! -s /.crewd/pid ] && [ $((waited += 1)) -lt 180 ]; do sleep 1; done
read -r worker </.crewd/pid && while kill -0 "$worker"; do sleep 1; done)sh";

Json policy_against_network() {
  return Json::parse(R"({"apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicy",
    "metadata": {"name": "crewd-no-network"},
    "spec": {"podSelector": {"matchLabels": {"crewd-network": "none"}}, "policyTypes": ["Ingress", "Egress"]}})");
}

Json pod_for(const config::Cluster& cluster, const RouteRequest& request, const std::string& name) {
  Json pod = Json::parse(R"({"apiVersion": "v1", "kind": "Pod",
    "metadata": {"labels": {"app.kubernetes.io/managed-by": "crewd"}},
    "spec": {"restartPolicy": "Never", "terminationGracePeriodSeconds": 2, "automountServiceAccountToken": false,
      "enableServiceLinks": false, "containers": [{"name": "workbench", "workingDir": "/", "securityContext": {
        "allowPrivilegeEscalation": false, "readOnlyRootFilesystem": true, "capabilities": {"drop": ["ALL"]},
        "seccompProfile": {"type": "RuntimeDefault"}}}]}})");
  pod["metadata"]["name"] = name;
  pod["metadata"]["labels"]["crewd-network"] = request.network ? "whole" : "none";
  pod["spec"]["nodeSelector"] = cluster.node_selector;
  Json& container = pod["spec"]["containers"][0];
  container["image"] = cluster.image;
  container["command"] = {"/bin/sh", "-c", pod_process};
  container["resources"] = {{"requests", cluster.requests}, {"limits", cluster.limits}};
  for (const std::string& folder : request.folders) {
    const std::string volume = fmt::format("folder-{}", container["volumeMounts"].size());
    container["volumeMounts"].push_back({{"name", volume}, {"mountPath", folder}});
    pod["spec"]["volumes"].push_back({{"name", volume}, {"emptyDir", Json::object()}});
  }
  return pod;
}

}  // namespace

Result<std::vector<std::string>> route_to(const config::Cluster& cluster, const RouteRequest& request) {
  const std::string name = "crewd-" + request.name;
  std::vector<std::string> command{
      "/bin/sh", "-c",          pod_client, to_text(policy_against_network()), to_text(pod_for(cluster, request, name)),
      name,      request.client};
  command.insert(command.end(), cluster.options.begin(), cluster.options.end());
  return command;
}

}  // namespace crewd::workbench
