# Sourced by the other tools: what they need from the system.

build_packages=(g++ pkg-config libasound2-dev libudev-dev)
play_packages=(
	"${build_packages[@]}"
	mesa-vulkan-drivers libvulkan1 libgl1-mesa-dri libegl1 libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1
)
dist_packages=(jq zip)
test_packages=(
	"${play_packages[@]}" "${dist_packages[@]}"
	openarena-data openarena-oacmp1 xvfb xauth xdotool imagemagick iproute2 nftables miniupnpd-nftables
)

fail() {
	echo "$1" >&2
	exit 1
}

need_rust() {
	command -v cargo >/dev/null || fail "Brushfire is built with Rust 1.95 or newer. Install it with rustup, then run this again."
}

# Debian 12's is too old for the extension's tools, so it is not among the packages above.
need_node() {
	local version
	version=$(node --version 2>/dev/null) && command -v npm >/dev/null && [[ ${version%%.*} != v1? ]] ||
		fail "The VS Code extension is built with Node.js 20.19 or newer, and npm. Install them, then run this again."
}

# Installs those of the named Debian packages that are missing. On other systems it can only name them.
need_packages() {
	need_rust
	if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
		echo "This is not Debian. If something is missing below, install your system's equivalents of: $*" >&2
		return
	fi
	local package missing=() as_root=()
	for package; do
		[[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] || missing+=("$package")
	done
	((${#missing[@]})) || return 0
	echo "Installing the Debian packages ${missing[*]}" >&2
	if ((EUID != 0)); then
		command -v sudo >/dev/null || fail "That needs root, and there is no sudo. As root, run: apt-get install ${missing[*]}"
		as_root=(sudo)
	fi
	# One unreachable source should not stop an install that the others can serve.
	"${as_root[@]}" apt-get update -qq >&2 || true
	"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends "${missing[@]}" >&2
}
