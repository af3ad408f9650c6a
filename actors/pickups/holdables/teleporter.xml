<Actor extends="pickups/pickup" classname="holdable_teleporter">
  <MeshRenderComponent Mesh="models/powerups/holdable/teleporter.md3"/>
  <Pickup title="Personal teleporter" icon="icons/teleporter" wait="60s" sound="sound/items/holdable.wav"/>
  <Holdable/>
  <Escape/>
</Actor>
