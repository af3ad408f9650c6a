<Mod id="rifle" name="Rifle" version="1.0.0" api="1" picture="picture.jpg"
     description="A tactical rifle with sights, recoil, casings, headshots and a laser">
  <Requires mod="base"/>
</Mod>
