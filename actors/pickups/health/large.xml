<Actor extends="pickups/pickup" classname="item_health_large">
  <MeshRenderComponent Mesh="models/powerups/health/large_cross.md3" Extra="models/powerups/health/large_sphere.md3"/>
  <Pickup title="50 health" icon="icons/iconh_red" wait="35s" sound="sound/items/l_health.wav"/>
  <GivesHealth amount="50"/>
</Actor>
