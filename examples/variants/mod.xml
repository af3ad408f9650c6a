<Mod id="variants" name="Weapon variants" version="1.0.0" api="1" description="New weapons in XML alone: fire modes, a loadout and a place on the maps">
  <Requires mod="base"/>
</Mod>
