<Mod id="{id}" name="{name}" version="0.1.0" api="{api}">
  <Requires mod="base"/>
</Mod>
