<Mod id="vampire" name="Vampire" version="1.0.0" api="1" description="Hurting an enemy heals you, with any mod's weapons">
  <Requires mod="base"/>
</Mod>
