<Actor extends="pickups/pickup" classname="item_key_silver item_key1">
  <MeshRenderComponent Mesh="models/brushfire/key_silver.md3"/>
  <LightRenderComponent Color="#b0d0ff"/>
  <Pickup title="Silver key" icon="icons/key_silver" wait="5s" sound="sound/items/holdable.wav"/>
  <Key opens="silver"/>
</Actor>
