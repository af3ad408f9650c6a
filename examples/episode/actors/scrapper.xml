<!-- Small and quick, and dangerous in a pack. -->
<Actor extends="base:monsters/monster" classname="monster_scrapper">
  <PhysicsComponent>
    <RigidBodyTransform Position="0 0 -4" Scale="26 26 40"/>
  </PhysicsComponent>
  <MovementComponent speed="260" eye_height="12"/>
  <MeshRenderComponent Mesh="models/scrapper.glb"/>
  <Health initial="40" wound_effect="base:effects/metal_debris"/>
  <Monster title="A scrapper" alert_sound="sound/weapons/change.wav" death_sound="sound/impacts/metal.wav"/>
  <Melee damage="8" animation="TORSO_SMASH" wind_up="350ms" recovery="350ms"/>
</Actor>
