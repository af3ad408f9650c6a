<!-- The boss. At half its health it calls its guards. -->
<Actor extends="brute" classname="monster_warden">
  <PhysicsComponent>
    <RigidBodyTransform Position="0 0 44" Scale="88 88 136"/>
  </PhysicsComponent>
  <MovementComponent speed="130" eye_height="90"/>
  <MeshRenderComponent Mesh="models/warden.glb"/>
  <Health initial="1500" burst_at="-2000" death_effect="base:effects/bfg_explosion"/>
  <Monster title="The Warden" sight="4000" memory="600s" reaction="1500ms" corpse_time="600s"/>
  <Flinch chance="0"/>
  <Ranged weapon="base:weapons/rocket_launcher" power="0.3" skill="0.45" burst="900ms" pause="2200ms" standoff="0"/>
  <Boss guards="guards"/>
</Actor>
