//! Keeps the mix playing on the system's default device, whichever that is and whenever there is one.
//!
//! kira's own backend gives up for good if there is no device at the moment that one goes.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use kira::backend::Renderer;
use kira::backend::cpal::cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use kira::backend::cpal::cpal::{self, DeviceId, ErrorKind, Stream};

/// How often the device is looked at. One that has asked for no samples in this time has gone.
const CHECK: Duration = Duration::from_secs(1);

/// A sound server with no sink opens, takes one buffer and stalls. So after a loss, a device has to pass this many
/// checks before the sound is said to be back.
const PROBATION: u32 = 2;

enum Signal {
    Broke(String),
    Stop,
}

/// Dropping it closes the device.
pub(crate) struct Device {
    signals: Sender<Signal>,
    /// Why there is no sound, or None once there is again.
    changes: Receiver<Option<String>>,
    problem: Option<String>,
    /// For the player.
    pub notes: Vec<String>,
}

impl Device {
    /// Returns after the first attempt to open one.
    pub fn start(renderer: Renderer) -> Self {
        let ((signals, inbox), (outbox, changes)) = (channel(), channel());
        let (renderer, own) = (Arc::new(Mutex::new(renderer)), signals.clone());
        std::thread::spawn(move || {
            let mut probation = 0;
            while attempt(&renderer, &own, &inbox, &outbox, probation) {
                probation = PROBATION;
            }
        });
        let mut device = Self { signals, changes, problem: None, notes: Vec::new() };
        device.changes.recv().into_iter().for_each(|problem| device.take(problem));
        device
    }

    pub fn is_open(&self) -> bool {
        self.problem.is_none()
    }

    pub fn poll(&mut self) {
        while let Ok(problem) = self.changes.try_recv() {
            self.take(problem);
        }
    }

    fn take(&mut self, problem: Option<String>) {
        match (&self.problem, &problem) {
            (None, Some(why)) => self.notes.push(format!("Playing without sound: {why}.")),
            (Some(_), None) => self.notes.push("The sound is back.".into()),
            _ => {}
        }
        self.problem = problem;
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        let _ = self.signals.send(Signal::Stop);
    }
}

/// Opens the default device, and plays until that is of no more use. Says whether to try again.
fn attempt(
    renderer: &Arc<Mutex<Renderer>>,
    signals: &Sender<Signal>,
    inbox: &Receiver<Signal>,
    changes: &Sender<Option<String>>,
    probation: u32,
) -> bool {
    // ALSA prints a dozen lines when there is no card; this sends them to a buffer instead.
    #[cfg(target_os = "linux")]
    let _unread = alsa::Output::local_error_handler();
    let problem = match Output::open(renderer.clone(), signals.clone()) {
        Err(why) => format!("no sound device could be opened ({why})"),
        Ok(output) => {
            let mut checks = 0;
            loop {
                if checks == probation {
                    let _ = changes.send(None);
                }
                match inbox.recv_timeout(CHECK) {
                    Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return false,
                    Ok(Signal::Broke(why)) => break format!("the sound device has gone ({why})"),
                    Err(_) if !output.is_fed.swap(false, Relaxed) => break "the sound device has stopped".into(),
                    Err(_) if output.is_replaced() => return true,
                    Err(_) => checks += 1,
                }
            }
        }
    };
    let _ = changes.send(Some(problem));
    std::thread::sleep(CHECK);
    !inbox.try_iter().any(|signal| matches!(signal, Signal::Stop))
}

struct Output {
    id: Option<DeviceId>,
    is_fed: Arc<AtomicBool>,
    _stream: Stream,
}

impl Output {
    fn open(renderer: Arc<Mutex<Renderer>>, signals: Sender<Signal>) -> Result<Self, cpal::Error> {
        let device = cpal::default_host().default_output_device().ok_or(ErrorKind::DeviceNotAvailable)?;
        let config = device.default_output_config()?.config();
        renderer.lock().unwrap_or_else(PoisonError::into_inner).on_change_sample_rate(config.sample_rate);
        // A sound server may take a while to ask for the first samples.
        let is_fed = Arc::new(AtomicBool::new(true));
        let fed = is_fed.clone();
        let fill = move |samples: &mut [f32], _: &_| {
            // Nothing else takes the lock while the stream lives.
            let mut renderer = renderer.lock().unwrap_or_else(PoisonError::into_inner);
            renderer.on_start_processing();
            renderer.process(samples, config.channels);
            fed.store(true, Relaxed);
        };
        let mut signals = Some(signals);
        let fail = move |error: cpal::Error| {
            let goes_on =
                matches!(error.kind(), ErrorKind::Xrun | ErrorKind::RealtimeDenied | ErrorKind::DeviceChanged);
            signals.take_if(|_| !goes_on).into_iter().for_each(|it| _ = it.send(Signal::Broke(error.to_string())));
        };
        let stream = device.build_output_stream(config, fill, fail, None)?;
        stream.play()?;
        Ok(Self { id: device.id().ok(), is_fed, _stream: stream })
    }

    /// macOS moves the stream to a new default by itself, and crackles when it is asked.
    fn is_replaced(&self) -> bool {
        let default = || cpal::default_host().default_output_device()?.id().ok();
        !cfg!(target_os = "macos") && default() != self.id
    }
}
