<Mod id="instagib" name="Instagib" version="1.0.0" api="1" description="One railgun each, one hit kills, and nothing to pick up">
  <Requires mod="base"/>
</Mod>
