<Mod id="rifle" name="Rifle" version="1.0.0" api="1" picture="picture.jpg"
     description="A tactical rifle with a scope, a flashlight, recoil, casings, headshots and a laser">
  <Requires mod="base"/>
  <Action name="flashlight" key="F" title="Flashlight"/>
</Mod>
