<Actor type="Creature" abstract="true">
  <PhysicsComponent Shape="Sphere">
    <RigidBodyTransform Scale="40 40 40"/>
  </PhysicsComponent>
  <MotionComponent mask="solid" radius="12" bounce="0.3"/>
  <Health initial="35" maximum="35" keep_body="true"/>
  <Hostile/>
  <Creature shot="creatures/spark"/>
</Actor>
