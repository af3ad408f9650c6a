<Mod id="together" name="All together" version="1.0.0" api="1" description="Every example weapon and the vampire at once">
  <Requires mod="base"/>
  <Requires mod="charge_rifle"/>
  <Requires mod="grapple"/>
  <Requires mod="gravity_gun"/>
  <Requires mod="homing"/>
  <Requires mod="sentry"/>
  <Requires mod="vampire"/>
</Mod>
