<!-- Flies, and spits slow bolts that can be dodged. -->
<Actor extends="base:monsters/monster" classname="monster_drone">
  <PhysicsComponent>
    <RigidBodyTransform Position="0 0 0" Scale="36 36 26"/>
  </PhysicsComponent>
  <MovementComponent speed="180" eye_height="0" crouch_scale="0"/>
  <MeshRenderComponent Mesh="models/drone.md3"/>
  <Health initial="40" keep_body="false" wound_effect="base:effects/metal_debris" death_effect="base:effects/grenade_explosion"/>
  <Monster title="A drone" field_of_view="270"/>
  <Flight height="110"/>
  <Ranged weapon="spitter" power="1" burst="100ms" pause="2s" standoff="380"/>
</Actor>
