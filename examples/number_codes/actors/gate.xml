<Actor type="Trigger" resource="actors\gate.xml">
  <PhysicsComponent>
    <Shape>Trigger</Shape>
    <Density>Infinite</Density>
    <RigidBodyTransform>
      <Scale x="24" y="24" z="24"/>
    </RigidBodyTransform>
  </PhysicsComponent>
  <TeleporterTrigger>
    <Trigger code="2" target="ledge"/>
  </TeleporterTrigger>
</Actor>
