//! Bytes to data: BSP, MD3, skins, animation.cfg, shader scripts and images. No I/O.
