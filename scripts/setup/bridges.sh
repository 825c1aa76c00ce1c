# What the tests of --sandbox ssh, podman and docker run against. Sourced after setup.sh.

# Only for CI, since openssh-server starts a service. Elsewhere those tests run if the programs
# are there, and are reported as skipped if not.
install_bridge_test_tools() {
    install_packages openssh-client openssh-server podman runc
    # Just the client is wanted. Debian 12 has none without the engine.
    command -v docker >/dev/null || install_packages docker.io
}
