<Mod id="sentry" name="Sentry" version="1.0.0" api="1" description="A turret to throw down, which shoots its owner's enemies">
  <Requires mod="base"/>
</Mod>
