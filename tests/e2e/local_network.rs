//! Discovery, port mapping and IPv6, on a network of namespaces that has no way out.

use std::process::Command;

use serde_json::Value;

use crate::running::Running;
use crate::workshop::{Ran, Workshop};

const FIREWALL: &str = "table inet filter {
    chain miniupnpd {}
    chain prerouting_miniupnpd {}
    chain postrouting_miniupnpd {}
    chain forward { type filter hook forward priority 0; jump miniupnpd; }
    chain prerouting { type nat hook prerouting priority -100; jump prerouting_miniupnpd; }
    chain postrouting { type nat hook postrouting priority 100; jump postrouting_miniupnpd; }
}";
const UPNP: &str = "ext_ifname=wan\nlistening_ip=lan\nenable_upnp=yes\nenable_natpmp=no\nsecure_mode=yes
uuid=00000000-0000-0000-0000-000000000001\nupnp_table_name=filter\nupnp_nat_table_name=filter\n";

/// A network namespace, which lasts as long as the process that holds it.
struct Machine {
    holder: Running,
    shop: Workshop,
}

impl Machine {
    fn held_by(mut unshare: Command) -> Self {
        unshare.args(["--net", "sh", "-c", "echo ready; exec cat"]);
        let machine = Self { holder: Running::start(unshare), shop: Workshop::new() };
        machine.holder.until("ready");
        machine.shell("ip link set lo up");
        machine
    }

    fn enter(&self) -> Command {
        let mut command = Command::new("nsenter");
        command.args(["--user", "--net", "--preserve-credentials", "--target", &self.holder.0.id().to_string()]);
        command.current_dir(self.shop.path("")).env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin");
        command
    }

    #[track_caller]
    fn shell(&self, script: &str) -> String {
        let mut command = self.enter();
        command.args(["sh", "-ec", script]);
        let ran = Ran::of(command);
        assert_eq!(ran.code, Some(0), "{script}\n{}", ran.err);
        ran.out
    }

    fn brushfire(&self, arguments: &[&str]) -> Command {
        let mut command = self.enter();
        command.arg(env!("CARGO_BIN_EXE_brushfire")).args(arguments).args(["--no-content", "--json"]);
        command.env("BRUSHFIRE_HOME", self.shop.path("home")).env_remove("BRUSHFIRE_BASE");
        command
    }

    /// A new machine, whose `eth` leads to this one's `port`.
    fn plug_in(&self, port: &str, setup: &str) -> Self {
        let mut unshare = self.enter();
        unshare.arg("unshare");
        let machine = Self::held_by(unshare);
        let pid = machine.holder.0.id();
        self.shell(&format!("ip link add name {port} type veth peer name eth netns {pid}; ip link set {port} up"));
        machine.shell(&format!("ip link set eth up; {setup}"));
        machine
    }

    fn can_join(&self, invite: &str) -> bool {
        Ran::of(self.brushfire(&["join", invite, "--headless", "--seconds", "0.1"])).code == Some(0)
    }

    fn games(&self) -> Vec<Value> {
        Ran::of(self.brushfire(&["servers", "--seconds", "3"])).json()
    }
}

/// A router, and a host and a neighbour behind it.
fn home() -> [Machine; 3] {
    let mut unshare = Command::new("unshare");
    unshare.arg("--map-root-user");
    let router = Machine::held_by(unshare);
    router.shell(
        "ip link add name lan type bridge mcast_snooping 0; ip addr add 192.168.7.1/24 dev lan; ip link set lan up",
    );
    let [host, neighbour] = [20, 30].map(|number| {
        let addresses =
            format!("ip addr add 192.168.7.{number}/24 dev eth; ip addr add fd00::{number}/64 dev eth nodad");
        let machine =
            router.plug_in(&format!("port{number}"), &format!("{addresses}; ip route add default via 192.168.7.1"));
        router.shell(&format!("ip link set port{number} master lan"));
        machine
    });
    [router, host, neighbour]
}

/// With its invite.
fn serve(host: &Machine, options: &[&str]) -> (Running, String) {
    let server = Running::start(host.brushfire(&[&["serve", "range"], options].concat()));
    let first: Value = serde_json::from_str(&server.until("\"invite\"").pop().unwrap()).unwrap();
    (server, first["invite"].as_str().unwrap().into())
}

#[test]
fn a_neighbour_finds_a_game_and_joins_it_at_any_of_its_addresses() {
    let [_router, host, neighbour] = home();
    let (server, invite) = serve(&host, &[]);
    assert!(invite.ends_with("@192.168.7.20:27970"), "{invite}");
    let games = neighbour.games();
    assert_eq!(Vec::from_iter(games.iter().map(|it| [&it["invite"], &it["map"]])), [[&*invite, "range"]]);
    // Left to itself, the system would answer from the first address, and the client would not hear it.
    host.shell("ip addr add 192.168.7.21/24 dev eth; ip addr add fd00::21/64 dev eth nodad");
    for address in ["192.168.7.20", "192.168.7.21", "[fd00::20]", "[fd00::21]"] {
        assert!(neighbour.can_join(&invite.replace("192.168.7.20", address)), "{address}");
    }
    drop(server);
    let (_server, again) = serve(&host, &["--unlisted"]);
    assert_eq!((again, neighbour.games()), (invite, vec![]));
}

#[test]
fn the_routers_port_is_opened_for_a_friend_and_closed_again() {
    let [router, host, _neighbour] = home();
    serve(&host, &["--open-port"]).0.until("no router answered");

    // miniupnpd refuses the ranges that are kept for examples. This address leads nowhere outside the namespaces.
    let friend = router.plug_in("wan", "ip addr add 11.0.0.2/24 dev eth");
    router.shop.write("firewall", FIREWALL).write("upnp.conf", UPNP);
    router.shell("ip addr add 11.0.0.1/24 dev wan; echo 1 >/proc/sys/net/ipv4/ip_forward; nft -f firewall");
    let mut daemon = router.enter();
    daemon.args(["miniupnpd", "-d", "-f", "upnp.conf", "-P", "upnp.pid"]);
    let daemon = Running::start(daemon);
    daemon.until("HTTP listening");

    let is_forwarded = || router.shell("nft list ruleset").contains("192.168.7.20");
    let (mut server, _) = serve(&host, &["--open-port"]);
    let line = server.until("From the internet").pop().unwrap();
    let invite = line.rsplit(' ').next().unwrap();
    assert!(invite.ends_with("@11.0.0.1:27970") && is_forwarded() && friend.can_join(invite), "{line}");
    server.type_line("quit");
    assert!(server.0.wait().unwrap().success() && !is_forwarded());
}
