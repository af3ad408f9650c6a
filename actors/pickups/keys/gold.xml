<Actor extends="pickups/pickup" classname="item_key_gold item_key2">
  <MeshRenderComponent Mesh="models/brushfire/key_gold.md3"/>
  <LightRenderComponent Color="#ffc040"/>
  <Pickup title="Gold key" icon="icons/key_gold" wait="5s" sound="sound/items/holdable.wav"/>
  <Key opens="gold"/>
</Actor>
