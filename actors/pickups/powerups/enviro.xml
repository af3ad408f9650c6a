<Actor extends="pickups/pickup" classname="item_enviro item_artifact_envirosuit item_artifact_invulnerability">
  <MeshRenderComponent Mesh="models/powerups/instant/enviro.md3" Extra="models/powerups/instant/enviro_ring.md3"/>
  <Pickup title="Battle suit" icon="icons/envirosuit" wait="120s" sound="sound/items/protect.wav"
    return_sound="sound/items/poweruprespawn.wav"/>
  <Powerup shell="powerups/battleSuit"/>
  <Protection immune="splash, lava, slime, drown, fall" factor="0.5"/>
</Actor>
