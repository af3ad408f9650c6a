<Mod id="visor" name="Visor" version="1.0.0" api="1" picture="picture.jpg"
     description="Heat vision that sees through walls, and a cloak">
  <Requires mod="base"/>
  <Action name="heat_vision" key="H" title="Heat vision"/>
  <Action name="cloak" key="G" title="Cloak"/>
</Mod>
