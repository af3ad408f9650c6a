<Actor extends="pickups/pickup" classname="item_health_small">
  <MeshRenderComponent Mesh="models/powerups/health/small_cross.md3" Extra="models/powerups/health/small_sphere.md3"/>
  <Pickup title="5 health" icon="icons/iconh_green" wait="35s" sound="sound/items/s_health.wav"/>
  <GivesHealth amount="5" limit="200"/>
</Actor>
