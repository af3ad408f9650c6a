<Actor extends="pickups/pickup" classname="item_regen">
  <MeshRenderComponent Mesh="models/powerups/instant/regen.md3" Extra="models/powerups/instant/regen_ring.md3"/>
  <Pickup title="Regeneration" icon="icons/regen" wait="120s" sound="sound/items/regeneration.wav"
    return_sound="sound/items/poweruprespawn.wav"/>
  <Powerup shell="powerups/regen">
    <Modifier figure="health_decay" factor="0"/>
  </Powerup>
  <Regeneration/>
</Actor>
