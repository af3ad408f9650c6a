<Actor extends="pickups/pickup" classname="item_haste">
  <MeshRenderComponent Mesh="models/powerups/instant/haste.md3" Extra="models/powerups/instant/haste_ring.md3"/>
  <Pickup title="Haste" icon="icons/haste" wait="120s" sound="sound/items/haste.wav"
    return_sound="sound/items/poweruprespawn.wav"/>
  <Powerup>
    <Modifier figure="speed" factor="1.3"/>
    <Modifier figure="fire_rate" factor="1.3"/>
  </Powerup>
</Actor>
