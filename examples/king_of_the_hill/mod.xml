<Mod id="king_of_the_hill" name="King of the hill" version="1.0.0" api="1" description="A mode: score by standing alone on a hill that moves about the map">
  <Requires mod="base"/>
</Mod>
