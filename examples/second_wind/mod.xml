<Mod id="second_wind" name="Second wind" version="1.0.0" api="1" description="Survive one fatal blow in each life">
  <Requires mod="base"/>
</Mod>
