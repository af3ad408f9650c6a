pub fn serve_language(_: brushfire_content::Setup) -> anyhow::Result<()> { Ok(()) }
