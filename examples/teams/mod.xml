<Mod id="teams" name="Teams" version="1.0.0" api="1" description="A mode: two teams, who cannot hurt their own">
  <Requires mod="base"/>
</Mod>
