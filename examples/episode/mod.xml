<Mod id="episode" name="Cold Forge" version="1.0.0" api="1" picture="picture.jpg" license="MIT OR Apache-2.0"
     description="Three short levels with monsters, a key, a rope bridge and a boss">
  <Requires mod="base"/>
  <Game start="level1" icon="icons/key_gold"/>
</Mod>
