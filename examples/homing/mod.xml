<Mod id="homing" name="Homing missiles" version="1.0.0" api="1" description="A launcher whose rockets chase the nearest enemy ahead">
  <Requires mod="base"/>
</Mod>
