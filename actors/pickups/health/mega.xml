<Actor extends="pickups/pickup" classname="item_health_mega">
  <MeshRenderComponent Mesh="models/powerups/health/mega_cross.md3" Extra="models/powerups/health/mega_sphere.md3"/>
  <Pickup title="Mega health" icon="icons/iconh_mega" wait="35s" sound="sound/items/m_health.wav"/>
  <GivesHealth amount="100" limit="200"/>
</Actor>
