<Actor extends="pickups/pickup" classname="item_invis item_artifact_invisibility">
  <MeshRenderComponent Mesh="models/powerups/instant/invis.md3"/>
  <Pickup title="Invisibility" icon="icons/invis" wait="120s" sound="sound/items/invisibility.wav"
    return_sound="sound/items/poweruprespawn.wav"/>
  <Powerup shader="powerups/invisibility">
    <Modifier figure="visibility" factor="0.1"/>
  </Powerup>
</Actor>
