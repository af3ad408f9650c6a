<Mod id="mines" name="Sticky mines" version="1.0.0" api="1" description="Mines that stay where they land, until the other trigger sets them off">
  <Requires mod="base"/>
</Mod>
