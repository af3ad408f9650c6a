<Mod id="gravity_gun" name="Gravity gun" version="1.0.0" api="1" description="Picks up crates and barrels, which now litter every map, and throws them">
  <Requires mod="base"/>
</Mod>
