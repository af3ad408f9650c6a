//! Playing on a server: reaching it, and following its match with a view or with a bot at the controls.

mod headless;
mod pending;
mod remote_match;

pub use self::headless::{HeadlessReport, play_headless};
pub use self::pending::{ConnectRequest, PendingConnection};
pub use self::remote_match::{JoinStage, RemoteMatch};
