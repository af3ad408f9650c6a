<!-- Change a number and save while you play. -->
<Actor>
  <PhysicsComponent Shape="Controller" RigidBodyTransform.Scale="32 32 32"/>
  <MovementComponent speed="180" eye_height="8"/>
  <SphereRenderComponent Radius="16" Color="#ff4030"/>
  <LightRenderComponent Color="#ff4030" Radius="140"/>
  <Health initial="100" death_effect="base:effects/gibs"/>
  <Stalker damage="10" bite_interval="1s" mercy="50"/>
</Actor>
