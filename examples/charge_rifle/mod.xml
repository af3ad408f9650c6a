<Mod id="charge_rifle" name="Charge rifle" version="1.0.0" api="1" description="Hold fire to charge a shot. It has a scope, a magazine and a reload key">
  <Requires mod="base"/>
</Mod>
