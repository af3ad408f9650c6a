<Mod id="number_codes" name="Number codes" version="1.0.0" api="1" description="Actors in the dialect's first spelling, with number codes and child elements">
  <Requires mod="base"/>
</Mod>
