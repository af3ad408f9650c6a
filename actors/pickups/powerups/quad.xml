<Actor extends="pickups/pickup" classname="item_quad item_artifact_super_damage">
  <MeshRenderComponent Mesh="models/powerups/instant/quad.md3" Extra="models/powerups/instant/quad_ring.md3"/>
  <Pickup title="Quad damage" icon="icons/quad" wait="120s" sound="sound/items/quaddamage.wav"
    return_sound="sound/items/poweruprespawn.wav"/>
  <Powerup shell="powerups/quad" glow="#3333ff">
    <Modifier figure="damage" factor="3"/>
  </Powerup>
</Actor>
