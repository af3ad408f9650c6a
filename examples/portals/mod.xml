<Mod id="portals" name="Portal gun" version="1.0.0" api="1" picture="picture.jpg"
     description="Opens two holes to look, walk and shoot through">
  <Requires mod="base"/>
</Mod>
