//! Drives OpenArena's engine, ioquake3, with its network off and a home of its own.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::process::Followed;

/// Brushfire's own picture: full-size textures, trilinear filtering, finely cut curves, and nothing but the world.
const SETTINGS: &str = "com_hunkMegs 256; sv_pure 0; g_log \"\"; fraglimit 0; timelimit 0; g_doWarmup 0; bot_nochat 1;
    com_introplayed 1; com_maxfps 0; s_initsound 0; in_mouse 0; con_notifytime 0; r_swapInterval 0;
    r_fullscreen 0; r_mode -1; r_customwidth 1280; r_customheight 720; r_picmip 0; r_subdivisions 1; r_flares 0;
    r_textureMode GL_LINEAR_MIPMAP_LINEAR; r_dynamiclight 0; cg_fov 90; cg_draw2D 0; cg_drawGun 0; cg_shadows 0";
/// For [`Peer::frames`]: the OpenGL 2 renderer, with HDR, material maps and the sun's shadows.
pub const MODERN: &str = "cl_renderer opengl2; r_hdr 1; r_postProcess 1; r_toneMap 1; r_autoExposure 0;
    r_normalMapping 1; r_specularMapping 1; r_forceSun 1; r_sunShadows 1; r_ssao 0";
pub const CLASSIC: &str = "cl_renderer opengl1";
const BOTS: [&str; 8] = ["Sarge", "Major", "Grism", "Merman", "Kyonshi", "Sergei", "Penguin", "Gargoyle"];

pub struct Peer {
    home: tempfile::TempDir,
    display: String,
    _screen: Followed,
}

/// A view, and what a frame of it took.
pub struct Frames {
    pub eye: [f64; 3],
    pub yaw: f64,
    pub milliseconds: f64,
}

impl Peer {
    pub fn new() -> Result<Self> {
        let mut screen = Command::new("Xvfb");
        screen.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x720x24"]);
        let screen = Followed::start(screen)?;
        let (_, number) = screen.until(|line| line.parse::<u32>().is_ok())?;
        Ok(Self { home: tempfile::tempdir()?, display: format!(":{number}"), _screen: screen })
    }

    pub fn display(&self) -> &str {
        &self.display
    }

    /// `in_game` runs once a client has drawn its first frame.
    fn start(&self, program: &str, settings: &str, at_start: &str, in_game: &str) -> Result<Followed> {
        // A new folder each time: what a killed client leaves behind makes the next one ask about safe mode.
        let data = tempfile::tempdir_in(&self.home)?.keep();
        let game = data.join("baseoa");
        std::fs::create_dir(&game)?;
        let settings: String =
            format!("{CLASSIC}; {SETTINGS}; {settings}").split(';').map(|it| format!("set {}\n", it.trim())).collect();
        std::fs::write(game.join("autoexec.cfg"), settings)?;
        std::fs::write(game.join("at_start.cfg"), format!("set activeAction \"exec in_game.cfg\"\n{at_start}\n"))?;
        std::fs::write(game.join("in_game.cfg"), format!("{in_game}\n"))?;
        let mut command = Command::new(format!("/usr/games/{program}"));
        command.args(["+set", "net_enabled", "0", "+set", "cl_motd", "0", "+set", "ttycon", "0"]);
        command.args(["+set", "dedicated", if program.ends_with("server") { "1" } else { "0" }]);
        command.args(["+set", "fs_homepath"]).arg(data).args(["+exec", "at_start.cfg"]);
        command.env("HOME", self.home.path()).env("DISPLAY", &self.display).env("SDL_AUDIODRIVER", "dummy");
        Followed::start(command)
    }

    pub fn milliseconds_to_first_frame(&self, map: &str) -> Result<f64> {
        let client = self.start("openarena", "bot_enable 0", &format!("devmap {map}"), "echo DRAWN")?;
        Ok((client.until(|line| line == "DRAWN")?.0 - client.began).as_secs_f64() * 1e3)
    }

    /// From wherever the player spawns.
    pub fn frames(&self, map: &str, renderer: &str, count: u32) -> Result<Frames> {
        let in_game = "r_drawentities 0; r_lodCurveError 1000000; cm_noAreas 1; wait 120; viewpos; com_speeds 1";
        let client =
            self.start("openarena", &format!("bot_enable 0; {renderer}"), &format!("devmap {map}"), in_game)?;
        let (_, place) = client.until(|line| line.starts_with('(') && line.contains(") : "))?;
        let numbers: Vec<f64> = place.split([' ', '(', ')']).filter_map(|word| word.parse().ok()).collect();
        let [x, y, z, yaw] = numbers.try_into().ok().with_context(|| format!("an odd view position: {place}"))?;
        let frame = || Ok::<_, anyhow::Error>(client.until(|line| line.starts_with("frame:"))?.0);
        let first = frame()?;
        let last = (0..count).try_fold(first, |_, _| frame())?;
        Ok(Frames { eye: [x, y, z], yaw, milliseconds: (last - first).as_secs_f64() * 1e3 / f64::from(count) })
    }

    /// Processor milliseconds for one simulated second of 125 ticks.
    pub fn cost_of_a_second(&self, map: &str, bots: usize, [warm_up, end]: [u32; 2]) -> Result<f64> {
        // The engine reads the tick rate as a whole number and its pause between ticks as a real one, so this spelling
        // gives 8 ms ticks with no pause, and none of the spinning that a pause would add to its time.
        let settings = format!("sv_fps 125e3; bot_enable 1; sv_maxclients {bots}");
        let joins: String = BOTS.iter().cycle().take(bots).map(|name| format!("addbot {name} 4\n")).collect();
        let (before, during) = (warm_up * 125, (end - warm_up) * 125);
        let script = format!("devmap {map}\nfixedtime 8\n{joins}wait {before}\necho FROM\nwait {during}\necho UNTIL");
        let server = self.start("openarena-server", &settings, &script, "")?;
        server.until(|line| line == "FROM")?;
        let (began, mut kills) = (server.processor_seconds()?, 0);
        server.until(|line| {
            kills += usize::from(line.starts_with("Kill:"));
            line == "UNTIL"
        })?;
        ensure!(kills > 0, "OpenArena's bots did not fight");
        Ok((server.processor_seconds()? - began) * 1e3 / f64::from(end - warm_up))
    }
}
