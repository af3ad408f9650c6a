<Actor extends="pickups/pickup" classname="holdable_medkit">
  <MeshRenderComponent Mesh="models/powerups/holdable/medkit.md3"/>
  <Pickup title="Medkit" icon="icons/medkit" wait="60s" sound="sound/items/holdable.wav"/>
  <Holdable sound="sound/items/use_medkit.wav"/>
  <Medkit health="125"/>
</Actor>
